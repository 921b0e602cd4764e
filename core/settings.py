"""Settings come from the environment or `.env`. Each part declares its own beside its code."""

from pathlib import Path

from platformdirs import user_data_path
from pydantic import Field, SecretStr
from pydantic_settings import BaseSettings, SettingsConfigDict


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="MUNSHI_",
        env_file=".env",
        env_ignore_empty=True,
        extra="ignore",
        frozen=True,
        populate_by_name=True,
        hide_input_in_errors=True,
    )


class HomeSettings(Settings):
    home: Path = Field(default_factory=lambda: user_data_path("munshi"))
    cache_dir: Path | None = None
    data_mirror: Path | None = None
    offline: bool = False
    database_url: SecretStr | None = None
