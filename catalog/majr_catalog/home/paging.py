"""Which page of a list from the library is wanted."""

from dataclasses import dataclass, replace

from majr_catalog.errors import InputError

MAX_SIZE = 1000


@dataclass(frozen=True)
class Paging:
    page: int = 1
    size: int = 20

    def __post_init__(self) -> None:
        if self.page < 1 or not 1 <= self.size <= MAX_SIZE:
            raise InputError(f"A page is numbered from 1, and its size is 1 to {MAX_SIZE:,}.")

    @property
    def offset(self) -> int:
        return (self.page - 1) * self.size

    def pages(self, total: int) -> int:
        return max(-(-total // self.size), 1)

    def within(self, total: int) -> "Paging":
        """Return this page, or the last in place of one past it, since each decision shortens a list."""
        return replace(self, page=min(self.page, self.pages(total)))
