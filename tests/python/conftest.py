import clarion
import pytest


@pytest.fixture(scope="session")
def context():
    return clarion.Context()


@pytest.fixture(scope="session")
def add(context):
    return context.build("kernel void add(global int* x, int n) { x[get_global_id(0)] += n; }").kernel("add")
