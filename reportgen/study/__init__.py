"""What users type: the study file, as checked models."""
