"""What the runs of a workflow can do, worked out on sets of values."""
