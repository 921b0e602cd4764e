"""From a PDF's pages to rows of text, without running heads, page numbers or footnotes."""

from core.documents.layout.reader import Layout, read_layout
from core.documents.layout.rows import Row

__all__ = ["Layout", "Row", "read_layout"]
