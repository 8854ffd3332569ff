"""Sockets and limits that the endpoints share."""
