"""The CSV that Outlook writes for its tasks and for Microsoft To Do's, in the user's language."""

from itertools import combinations

from duebook.domain.text import fold
from duebook.formats.apps import spreadsheet
from duebook.formats.pipeline.csv_table import Table, columns, header_key
from duebook.formats.pipeline.date_parser import day_if_midnight, parse_time, read_date
from duebook.formats.pipeline.field_parser import IS_DONE, read_reminder
from duebook.formats.pipeline.import_context import ImportContext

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
    table = Table(text, COLUMNS, "Subject", context)
    if header_key(table.header.cells[table.header.fields.index("title")]) != "subject":
        context.usual_order = "dmy"
    for row in table.rows():
        is_on, day, at = (row.cells.pop(field, "") for field in ("reminder_on", "reminder_day", "reminder_time"))
        row.cells["notes"] = row("notes").strip()
        row.others[:] = [(label, value) for label, value in row.others if fold(value) not in _UNTOUCHED]
        entry = context.add(spreadsheet.entry_of(row, context))
        entry.due = entry.due and day_if_midnight(entry.due, context.zone)
        entry.explicitly_open = False  # Outlook clears the date when a task is reopened
        if IS_DONE.get(fold(is_on)) and (moment := read_date(entry, "Reminder", day, context)):
            read_reminder(entry, f"{moment:%Y-%m-%d} {parse_time(at) or at}" if at else moment.isoformat(), context)
