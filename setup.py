"""Map the source folders to packages, so that no common name such as `stdlib` is installed."""

from setuptools import find_packages, setup

DATA = {"swc_docs": "docs", "swc_grammar": "grammar", "swc_stdlib": "stdlib", "swc_workflows": "workflows"}

setup(
    packages=[*find_packages(include=["swc", "swc.*"]), *find_packages("runtime"), *DATA],
    package_dir={"swc": "swc", "swc_runtime": "runtime/swc_runtime", **DATA},
    package_data={"": ["py.typed", "*.lark", "*.sw", "*.md", "assets/**/*"]},
)
