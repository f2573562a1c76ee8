"""Each browser's numbered searches, which `#1 AND #2` refers to."""

from datetime import UTC, datetime, timedelta

from majr_catalog.state.store import State, now

KEPT_SEARCHES = 100
KEPT_DAYS = 30


def read_history(state: State, browser: str) -> dict[int, str]:
    """Queries by rising number. None refers to another, so any of them can be forgotten."""
    return dict(state.sql.execute("SELECT number, query FROM searches WHERE browser = ? ORDER BY number", (browser,)))


def remember(state: State, browser: str, query: str) -> int:
    """The query's number: the one that it has, or the next."""
    with state.transaction():
        number = state.value("SELECT number FROM searches WHERE browser = ? AND query = ?", browser, query)
        number = number or state.value("SELECT max(number) FROM searches WHERE browser = ?", browser) + 1
        state.sql.execute("INSERT OR REPLACE INTO searches VALUES (?, ?, ?, ?)", (browser, number, query, now()))
        state.sql.execute("DELETE FROM searches WHERE browser = ? AND number <= ?", (browser, number - KEPT_SEARCHES))
        expired = datetime.now(UTC) - timedelta(days=KEPT_DAYS)
        state.sql.execute("DELETE FROM searches WHERE used < ?", (expired.isoformat(timespec="seconds"),))
    return number


def forget(state: State, browser: str) -> None:
    state.sql.execute("DELETE FROM searches WHERE browser = ?", (browser,))
