"""Pictures of workflows: what is in one, where it goes on the page, and its three notations."""
