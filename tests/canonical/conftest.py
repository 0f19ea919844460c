import pytest
from jsonschema import Draft202012Validator

from swc.canonical.schema import json_schema


@pytest.fixture(scope="session")
def schema():
    Draft202012Validator.check_schema(json_schema())
    return Draft202012Validator(json_schema())
