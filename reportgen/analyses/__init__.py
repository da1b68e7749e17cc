"""One folder an analysis: `compute` decides, `section` says, `charts` draws."""
