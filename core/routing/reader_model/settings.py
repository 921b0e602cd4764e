"""Where the reader model is. Without a URL there is none, and nothing is sent anywhere."""

from pydantic import AnyHttpUrl, Field, SecretStr

from core.settings import Settings


class ReaderSettings(Settings):
    reader_url: AnyHttpUrl | None = None
    reader_model: str = "default"
    """A server with one model, as llama.cpp's is, takes any name."""
    reader_key: SecretStr | None = None
    reader_seconds: float = Field(default=20, gt=0, le=600)
