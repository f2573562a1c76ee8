"""Clients' addresses."""

from ipaddress import IPv4Address, IPv6Address, IPv6Network, ip_address


def parsed_address(text: str) -> IPv4Address | IPv6Address | None:
    """Return the address, or None if it is none. An IPv4 address is taken out of the IPv6 one that may wrap it."""
    try:
        address = ip_address(text)
    except ValueError:
        return None
    return (address.ipv4_mapped or address) if isinstance(address, IPv6Address) else address


def is_loopback(text: str) -> bool:
    address = parsed_address(text)
    return address is not None and address.is_loopback


def network_of(text: str) -> str:
    """Return what counts as one client: an IPv4 address, or the whole /64 that an IPv6 client can choose from."""
    address = parsed_address(text)
    if isinstance(address, IPv6Address):
        return str(IPv6Network((int(address), 64), strict=False))
    return str(address or "an unknown address")
