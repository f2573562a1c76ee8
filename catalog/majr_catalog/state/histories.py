"""Each browser's numbered searches, which `#1 AND #2` refers to."""

from majr_catalog.state.store import State, days_ago, now

KEPT_SEARCHES = 100
KEPT_DAYS = 30


def read_history(state: State, browser: str) -> dict[int, str]:
    """Return the queries by rising number. None refers to another, so any of them can be forgotten."""
    return dict(state.sql.execute("SELECT number, query FROM searches WHERE browser = ? ORDER BY number", (browser,)))


def remember(state: State, browser: str, query: str) -> int:
    """Add a query to the history, and return its number: the one that it has, or the next."""
    with state.transaction():
        number = state.value("SELECT number FROM searches WHERE browser = ? AND query = ?", browser, query)
        number = number or state.value("SELECT max(number) FROM searches WHERE browser = ?", browser) + 1
        state.sql.execute("INSERT OR REPLACE INTO searches VALUES (?, ?, ?, ?)", (browser, number, query, now()))
        state.sql.execute("DELETE FROM searches WHERE browser = ? AND number <= ?", (browser, number - KEPT_SEARCHES))
        state.sql.execute("DELETE FROM searches WHERE used < ?", (days_ago(KEPT_DAYS),))
    return number


def forget(state: State, browser: str) -> None:
    state.sql.execute("DELETE FROM searches WHERE browser = ?", (browser,))
