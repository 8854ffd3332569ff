"""The steps that all formats share."""
