"""The editor's page and the HTTP API."""
