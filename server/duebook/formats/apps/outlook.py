"""The CSV that Outlook writes for its tasks and for Microsoft To Do's, in the user's language."""

from datetime import datetime
from itertools import combinations

from duebook.domain.text import fold
from duebook.formats.pipeline.csv_table import Row, Table, columns, header_key
from duebook.formats.pipeline.date_parser import DateReader, day_if_midnight, parse_time
from duebook.formats.pipeline.field_parser import IS_DONE, read_field, split_tags
from duebook.formats.pipeline.import_context import Entry, ImportContext

# English, German, French, Spanish, Italian, Portuguese and Dutch.
COLUMNS = columns(
    title="Subject|Betreff|Objet|Asunto|Oggetto|Assunto|Onderwerp",
    start="Start Date|Beginnt am|Startdatum|Début|Date de début|Fecha de comienzo|Fecha de inicio|Data inizio|"
    "Data de início|Begindatum",
    due="Due Date|Fällig am|Fälligkeitsdatum|Échéance|Date d'échéance|Fecha de vencimiento|Scadenza|"
    "Data de conclusão|Data de vencimento|Einddatum|Vervaldatum",
    reminder_on="Reminder On/Off|Erinnerung Ein/Aus|Rappel actif/inactif|Aviso activado/desactivado|"
    "Promemoria attivato/disattivato|Lembrete ativado/desativado|Herinneringen aan/uit",
    reminder_day="Reminder Date|Erinnerungsdatum|Date de rappel|Fecha del aviso|Data promemoria|Data do lembrete|"
    "Herinneringsdatum",
    reminder_time="Reminder Time|Erinnerungszeit|Heure de rappel|Hora del aviso|Ora promemoria|Hora do lembrete|"
    "Herinneringstijd",
    completed_on="Date Completed|Erledigt am|Terminée le|Date d'achèvement|Date de fin|Fecha de finalización|"
    "Data completamento|Concluída em|Datum voltooid",
    percent="% Complete|% erledigt|% achevé|% completado|% completamento|% concluída|% voltooid",
    minutes="Total Work|Gesamtaufwand|Travail total|Trabajo total|Lavoro totale|Trabalho total|Totale hoeveelheid werk",
    tags="Categories|Kategorien|Catégories|Categorías|Categorie|Categorieën",
    notes="Notes|Body|Notizen|Notas|Note|Anotações|Notities",
    priority="Priority|Importance|Priorität|Priorité|Prioridad|Priorità|Prioridade|Prioriteit",
    status="Status|État|Statut|Estado|Stato",
    list="Folder|Ordner|Dossier|Carpeta|Cartella|Pasta|Map",
)
SIGNATURES = tuple(map(set, combinations(("reminder_on", "reminder_day", "percent", "minutes"), 2)))

# What Outlook writes in the columns that a user never touched.
_UNTOUCHED = {"0", "0.0", "0,0", "aus", "false", "falsch", "faux", "falso", "onwaar", "normal", "normale", "normaal"}


def read(text: str, context: ImportContext) -> None:
    table = Table(text, COLUMNS, "Subject")
    in_english = header_key(table.header.cells[table.header.fields.index("title")]) == "subject"
    dates = DateReader(
        context,
        lambda: table.texts("due", "start", "completed_on", "reminder_day"),
        usual_order=None if in_english else "dmy",
    )
    for row in table.rows(context):
        context.add(_task(row, context, dates))


def _task(row: Row, context: ImportContext, dates: DateReader) -> Entry:
    entry = Entry(title=row("title"), list_name=row("list"), tags=split_tags(row("tags")))
    if row("notes"):
        entry.notes.append(row("notes").strip())
    for field in ("due", "start", "completed_on", "priority", "status", "minutes", "percent"):
        if row(field):
            read_field(entry, field, row.code(field), context, dates, row.line)
    entry.due = entry.due and day_if_midnight(entry.due, context.zone)
    entry.explicitly_open = False  # Outlook clears the date when a task is reopened
    if IS_DONE.get(fold(row("reminder_on"))) or fold(row("reminder_on")) == "ein":
        _read_reminder(entry, row, context, dates)
    for label, value in row.others:
        if fold(value) not in _UNTOUCHED:
            context.add_note(entry, label, value)
    return entry


def _read_reminder(entry: Entry, row: Row, context: ImportContext, dates: DateReader) -> None:
    day = dates.read(entry, "Reminder", row("reminder_day"), row.line)
    if day is None:
        return
    if at := parse_time(row("reminder_time")):
        entry.remind_at.append(datetime.combine(day, at))
    elif isinstance(day, datetime):
        entry.remind_at.append(day)
    else:
        context.add_note(entry, "Reminder", f"{day} {row('reminder_time')}".strip(), "is not a day with a time")
