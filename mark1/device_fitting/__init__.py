"""From a laboratory's measured ramps to a device: reading the files, fitting, and the report."""
