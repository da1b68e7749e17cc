"""From a data file to checked samples: the only code that drops a row or picks a reference."""
