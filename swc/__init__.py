"""The compiler, and the tools that people use to write workflows."""
