import pytest


@pytest.fixture
def file(tmp_path):
    """Saves text, bytes or a DataFrame, and returns the path."""

    def save(content, name="data.csv"):
        text = content.to_csv(index=False) if hasattr(content, "to_csv") else content
        path = tmp_path / name
        path.write_bytes(text.encode() if isinstance(text, str) else text)
        return path

    return save
