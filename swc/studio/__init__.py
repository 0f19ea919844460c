"""The studio: a local web page to edit workflows, follow runs and answer approvals."""
