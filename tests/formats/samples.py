"""One small file in each app's format."""

import json

TODOIST = """\
TYPE,CONTENT,DESCRIPTION,PRIORITY,INDENT,AUTHOR,RESPONSIBLE,DATE,DATE_LANG,TIMEZONE,DURATION,DURATION_UNIT,DEADLINE
meta,view_style=board,,,,,,,,,,,
task,Mow the lawn @garden,"Front, then back",1,1,Sam (7),,every saturday at 9am,en,America/New_York,45,minute,
note,Fuel is in the shed,,,,Sam (7),,2026-10-01T08:00:00.000000Z,,,,,
task,Sharpen the blade,,4,2,Sam (7),,,en,America/New_York,,,
,,,,,,,,,,,,
section,Paperwork,,,,,,,,,,,
task,File the tax return,,2,1,Sam (7),Kim (8),Apr 2 2027,en,America/New_York,,,2027-04-15
task,Öl wechseln,,3,1,Sam (7),,alle 6 Monate,de,Europe/Berlin,,,
"""

TICKTICK = """\
"Date: 2026-12-30+0000"
"Version: 7.2"
"Status:
0 Normal
1 Completed
2 Archived"
"Folder Name","List Name","Title","Kind","Tags","Content","Is Check list","Start Date","Due Date","Reminder",\
"Repeat","Priority","Status","Created Time","Completed Time","Timezone","Is All Day","Is Floating","taskId","parentId"
"","Trip","Pack","CHECKLIST","bags, café","Carry-on only
▫Charger
▪Passport","Y","2027-02-09T23:00:00+0000","2027-02-11T23:00:00+0000","","","5","0","2026-12-01T10:00:00+0000",\
"2026-12-02T10:00:00+0000","Europe/Berlin","true","false","1",""
"","Trip","Check in","TEXT","","","N","2027-02-11T18:00:00+0000","2027-02-11T18:00:00+0000","TRIGGER:-PT30M",\
"FREQ=WEEKLY;INTERVAL=1","0","0","2026-12-01T10:00:00+0000","","Europe/Berlin","false","false","2","1"
"","Inbox","Book the hotel","TEXT","","","N","","2026-12-19T11:00:00+0000","","","3","2","2026-12-01T10:00:00+0000",\
"2026-12-20T09:30:00+0000","","true","false","3",""
"""

OUTLOOK = """\
Subject,Start Date,Due Date,Reminder On/Off,Reminder Date,Reminder Time,Date Completed,% Complete,Total Work,\
Categories,Companies,Notes,Priority,Private,Sensitivity,Status
Book the café,1/1/4501,3/4/2027,True,3/3/2027,6:00:00 PM,,0%,90,Office;Social,Acme,Ten people,High,False,\
Normal,Not Started
Sign the lease,,12/18/2026,False,,,12/17/2026,100%,0,,,,Normal,False,Normal,Completed
"""

OUTLOOK_IN_GERMAN = """\
Betreff;Beginnt am;Fällig am;Erinnerung Ein/Aus;Erledigt am;% erledigt;Kategorien;Notizen;Priorität;Privat;Status
Büro aufräumen;;3.4.2027;Aus;;0,000;Büro;Größe prüfen;Hoch;Aus;Nicht begonnen
Müll;;1.12.2026;Aus;2.12.2026;1,000;;;Normal;Aus;Erledigt
"""

SPREADSHEET = """\
Task,Project,Due date,Priority,Labels,Notes,Done,Estimate
Paint the café wall,Home,17/02/2027,High,"diy, weekend","Two coats
in white",no,1h 30m
Call Zoë,Family,05/01/2027,low,,,yes,
"""

TODOTXT = """\
(A) 2026-12-01 Renew the visa +Travel +Admin @phone due:2027-02-01 t:2027-01-15
x 2026-12-24 2026-12-01 Wrap gifts pri:B
Water the fern at 10:30 rec:3d due:2027-01-04 h:1
Read https://example.com/a+b and mail me@example.com rec:+2w due:2027-01-09
"""

MARKDOWN = """\
---
kind: plan
---
# Move

Some thoughts first.

- [ ] Find a van #moving ⏫ 🛫 2027-01-10 📅 2027-01-20
\t- [x] Ask about flat #12 ✅ 2026-12-30
\t- [ ] Compare prices ⏳ 2027-01-12
\t\tThree quotes
- [-] Hire a piano mover

```
- [ ] only an example
```

## Daily

1. [ ] Stretch 🔁 every day when done 📅 2027-01-03
"""

GOOGLE = json.dumps(
    {
        "kind": "tasks#taskLists",
        "items": [
            {
                "title": "Car",
                "recurrences": [
                    {
                        "id": "r",
                        "schedule": {"interval": {"weekly": {}, "interval_multiplier": 2}, "time_zone": "Asia/Tokyo"},
                    }
                ],
                "items": [
                    {"id": "2", "title": "Buy wipers", "parent": "1", "status": "needsAction"},
                    {"id": "1", "title": "Service", "due": "2027-05-01T00:00:00.000Z", "notes": "Ask for Jo"},
                    {"id": "3", "title": "Wash", "status": "completed", "completed": "2026-12-05T09:00:00.000Z"},
                    {"id": "4", "title": "Sell it", "deleted": True},
                    {"id": "5", "title": ""},
                    *(
                        {
                            "id": f"tyres-{day}",
                            "title": "Check tyres",
                            "task_recurrence_id": "r",
                            "scheduled_time": [{"current": True, "start": f"2027-01-{day}T15:00:00Z"}],
                        }
                        for day in (24, 10)
                    ),
                ],
            },
            {"title": "Someday"},
        ],
    }
)

_RENT = {"description": "Pay the gym", "recur": "monthly", "project": "Bills"}
TASKWARRIOR = json.dumps(
    [
        {**_RENT, "uuid": "t", "status": "recurring", "due": "20261230T230000Z"},
        {
            **_RENT,
            "uuid": "a",
            "parent": "t",
            "status": "completed",
            "due": "20261230T230000Z",
            "end": "20261230T120000Z",
        },
        {**_RENT, "uuid": "c", "parent": "t", "status": "pending", "due": "20270330T220000Z"},
        {**_RENT, "uuid": "b", "parent": "t", "status": "pending", "due": "20270227T230000Z"},
        {
            "uuid": "d",
            "description": "See the dentist",
            "status": "waiting",
            "priority": "H",
            "due": "20270310T083000Z",
            "wait": "20270228T230000Z",
            "tags": ["health"],
            "annotations": [{"entry": "20261201T080000Z", "description": "Bring the X-ray"}],
            "depends": ["b"],
            "cost": 80,
        },
        {"uuid": "e", "description": "Learn the tuba", "status": "deleted"},
    ]
)

ICALENDAR = """\
BEGIN:VCALENDAR
VERSION:2.0
X-WR-CALNAME:Chores
BEGIN:VTODO
UID:child
SUMMARY:Buy soap\\, unscented
RELATED-TO:parent
DUE;VALUE=DATE:20270110
PRIORITY:9
COMPLETED:20261228T120000Z
END:VTODO
BEGIN:VTODO
UID:parent
SUMMARY:Clean the café
DESCRIPTION:Floors\\nand win
 dows
CATEGORIES:home,a\\,b
LOCATION:Upstairs
DUE;TZID=America/New_York:20270112T090000
PRIORITY:1
BEGIN:VALARM
TRIGGER;RELATED=END:-PT1H
END:VALARM
END:VTODO
BEGIN:VEVENT
SUMMARY:A party
END:VEVENT
END:VCALENDAR
"""

OMNIFOCUS = """\
Task ID,Type,Name,Status,Project,Context,Start Date,Due Date,Completion Date,Duration,Flagged,Notes,Tags
1,Project,Boat,active,,,,,,,0,,
1.1,Action,Scrub the café deck,,Boat,,,2026-11-02 16:00:00 +0000,2026-11-01 09:00:00 +0000,45m,0,,
1.2,Action,Refit,,Boat,Yard,2027-01-09 23:00:00 +0000,,,,1,Ask for a quote,"Yard, Money"
1.2.1,Action,Order rope,,Boat,,,,,,0,,
2,Project,Novel,inactive,,,,,,,0,,
2.1,Action,Outline it,,Novel,,,,,,0,,
"""

ASANA = """\
Task ID,Created At,Completed At,Last Modified,Name,Section/Column,Assignee,Start Date,Due Date,Tags,Notes,Projects,\
Parent task,Blocked By (Dependencies),Blocking (Dependencies),Priority
1209000000001,2026-12-01,2026-12-20,2026-12-20,Pick a café,Planning,,,,,,Fair,,,1209000000002,
1209000000002,2026-12-01,,2026-12-20,Send invitations,Outreach,Kim,2027-01-10,2027-01-20,"mail,print",By post,\
"Fair,Office",,1209000000001,,High
1209000000003,2026-12-02,,2026-12-02,Buy stamps,,,,,,,,Send invitations,,,
"""

_PAGE = "(https://www.notion.so/Page-{}?pvs=21)".format
NOTION = f"""\
Task name,Status,Due,Priority,Parent-task,Sub-tasks,Blocked By,Project
Tile the café,Not started,"February 1, 2027 → February 5, 2027",High,,Grout {_PAGE("c" * 32)},\
"Measure, twice {_PAGE("b" * 32)}",Flat {_PAGE("a" * 32)}
"Measure, twice",Not started,"January 19, 2027 4:00 PM (GMT+2)",Low,,,,Flat {_PAGE("a" * 32)}
Grout,Done,"January 1, 2027",,Tile the café {_PAGE("d" * 32)},,,
"""

TRELLO = json.dumps(
    {
        "name": "Wedding",
        "lists": [{"id": "done", "name": "Done", "pos": 2}, {"id": "next", "name": "Up next", "pos": 1}],
        "members": [{"id": "m", "fullName": "Kim Lee"}],
        "cards": [
            {
                "id": "c",
                "idBoard": "w",
                "idList": "done",
                "name": "Set a date",
                "dateCompleted": "2026-12-05T09:00:00Z",
            },
            {"id": "b", "idBoard": "w", "idList": "next", "pos": 20, "name": "Book the café", "idMembers": ["m"]},
            {
                **{"id": "a", "idBoard": "w", "idList": "next", "pos": 10, "name": "Order cake", "desc": "Lemon"},
                **{"due": "2027-03-01T11:00:00.000Z", "dueReminder": 60, "labels": [{"name": "", "color": "red"}]},
            },
        ],
        "checklists": [
            {
                "idCard": "a",
                "checkItems": [
                    {"id": "y", "name": "Pay", "pos": 2, "state": "incomplete"},
                    {"id": "x", "name": "Taste", "pos": 1, "state": "complete"},
                ],
            }
        ],
        "actions": [
            {
                **{"type": "commentCard", "date": f"2026-12-{day}T10:00:00Z", "memberCreator": {"fullName": "Kim Lee"}},
                "data": {"text": text, "card": {"id": "a"}},
            }
            for day, text in ((12, "Found one"), (10, "Any bakers?"))
        ],
    }
)

TASKPAPER = """\
Band:
\t- Book the café @done(2026-11-20)
\t- Record @due(2027-02-10 18:00) @flagged @parallel(false)
\t\tFour songs
\t\t- Drums @studio
\t\t- Vocals @estimate(90m)
\tMerch:
\t\t- Print shirts @defer(2027-01-15) @cost(80)
"""

ORG = """\
#+TODO: TODO(t) PING | DONE(d) DROPPED
* Office :work:
** TODO [#A] Write the café report [1/2] :writing:
   DEADLINE: <2027-01-20 Wed> SCHEDULED: <2027-01-11 Mon 09:00-10:30>
   :PROPERTIES:
   :ID: 5f0c
   :END:
   :LOGBOOK:
   - Note taken on [2026-12-28 Mon 12:43] \\\\
     Numbers are in
   :END:
   Two pages at most.
   - [X] Draft
   - [ ] Proofread
** Routine
*** PING Water plants
    SCHEDULED: <2027-01-04 Mon .+3d>
*** DONE Order toner
    CLOSED: [2026-12-15 Tue 16:00]
"""

BEADS = """\
{"_type":"issue","id":"tide-app-4k","title":"Café charts","description":"For the harbour.","design":"One SVG",\
"acceptance_criteria":"It prints","status":"in_progress","priority":1,"issue_type":"epic","labels":["ui"],\
"created_at":"2026-11-02T09:15:00.123456789-08:00","due_at":"2027-02-01T00:00:00-08:00"}
{"id":"tide-app-4k.2","title":"Draw the curve","status":"open","priority":0,"issue_type":"task","estimated_minutes":90,\
"created_at":"2026-11-03T10:00:00Z","labels":null,"dependencies":[\
{"issue_id":"tide-app-4k.2","depends_on_id":"tide-app-4k","type":"parent-child"},\
{"issue_id":"tide-app-4k.2","depends_on_id":"tide-app-4k.1","type":"blocks"}],\
"comments":[{"id":1,"issue_id":"tide-app-4k.2","author":"kim","text":"Use splines","created_at":"2026-11-04T10:00Z"}]}
{"id":"tide-app-4k.1","title":"Fetch the levels","status":"closed","priority":2,"issue_type":"task",\
"created_at":"2026-11-03T09:00:00Z","closed_at":"2026-11-20T12:00:00Z","close_reason":"Cached for a day",\
"dependencies":[{"issue_id":"tide-app-4k.1","depends_on_id":"tide-app-4k","type":"parent-child"}]}
{"id":"tide-app-z9","title":"Leap seconds","status":"deferred","priority":4,"issue_type":"bug","external_ref":"gh-9",\
"created_at":"2026-11-05T09:00:00Z","dependencies":[{"depends_on_id":"tide-app-4k.1","type":"discovered-from"}]}
{"id":"tide-app-00","title":"A mistake","status":"tombstone","priority":2,"issue_type":"task"}
{"_type":"memory","key":"units","value":"Always metres"}
"""
BY_FORMAT = {
    "beads": BEADS,
    "todoist": TODOIST,
    "ticktick": TICKTICK,
    "google": GOOGLE,
    "taskwarrior": TASKWARRIOR,
    "todotxt": TODOTXT,
    "ics": ICALENDAR,
    "outlook": OUTLOOK,
    "markdown": MARKDOWN,
    "csv": SPREADSHEET,
    "omnifocus": OMNIFOCUS,
    "asana": ASANA,
    "notion": NOTION,
    "trello": TRELLO,
    "taskpaper": TASKPAPER,
    "org": ORG,
}
