"""One named method a module: arrays in, frozen records out."""
