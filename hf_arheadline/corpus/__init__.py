"""Reading, cleaning, de-duplicating and splitting articles."""
