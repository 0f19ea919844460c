"""The libraries behind `use std.NAME`."""
