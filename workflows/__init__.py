"""Ready workflows, which `swc init` copies into a project."""
