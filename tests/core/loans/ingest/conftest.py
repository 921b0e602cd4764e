import pytest

from core.datasets.loadable import no_progress
from core.loans.ingest.importing import import_files
from core.loans.settings import LoanSettings


@pytest.fixture
def read(tmp_path):
    """Import paths, or text or bytes as files. `mapping` is a mapping file's text."""

    def read(*files, mapping=None):
        paths = []
        for number, file in enumerate(files):
            if isinstance(file, str | bytes):
                path = tmp_path / f"book{number}.csv"
                path.write_bytes(file.encode() if isinstance(file, str) else file)
                file = path
            paths.append(file)
        if mapping is not None:
            paths.append(tmp_path / "mapping.yml")
            paths[-1].write_text(mapping)
        return import_files(paths, tmp_path / "drafts", LoanSettings(), no_progress)

    return read


@pytest.fixture
def column(read):
    """The values that one column's cells are read as."""

    def column(heading, cells, name, *, delimiter=",", mapping=None):
        rows = [f'"{heading}"{delimiter}status', *(f'"{cell}"{delimiter}Paid' for cell in cells)]
        values = read("\n".join(rows), mapping=mapping).loans[name]
        values = values.dt.strftime("%Y-%m-%d") if values.dtype.kind == "M" else values
        return values.astype(object).where(values.notna(), None).tolist()

    return column
