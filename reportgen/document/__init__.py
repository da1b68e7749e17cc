"""The report as blocks, apart from any file format."""
