"""Two-way CalDAV for todos (RFC 4791 and RFC 6578): each list is a calendar, and each todo a resource."""

ROOT = "/caldav/"
ALLOWED_METHODS = [
    *("OPTIONS", "PROPFIND", "REPORT", "GET", "HEAD", "PUT", "DELETE"),
    *("MOVE", "MKCALENDAR", "MKCOL", "PROPPATCH"),
]
