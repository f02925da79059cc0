"""One module for each kind of file: how it is read and, for a table, how a column is added to it."""
