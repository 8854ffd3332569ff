"""One file a group of pages, each with a router."""
