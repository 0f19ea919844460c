"""Whether one workflow permits a run that another does not."""
