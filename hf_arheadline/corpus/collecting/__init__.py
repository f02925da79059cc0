"""Gather articles from news sites, politely, into a file that can be added to later."""
