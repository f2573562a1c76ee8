"""Clients' addresses."""

from ipaddress import IPv4Address, IPv6Address, IPv6Network, ip_address


def parsed_address(text: str) -> IPv4Address | IPv6Address | None:
    """A server that listens on both kinds writes an IPv4 address inside an IPv6 one."""
    try:
        address = ip_address(text)
    except ValueError:
        return None
    return (address.ipv4_mapped or address) if isinstance(address, IPv6Address) else address


def is_loopback(text: str) -> bool:
    address = parsed_address(text)
    return address is not None and address.is_loopback


def network_of(text: str) -> str:
    """What counts as one client. With IPv6, that has a whole /64 to choose from."""
    address = parsed_address(text)
    if isinstance(address, IPv6Address):
        return str(IPv6Network((int(address), 64), strict=False))
    return str(address or "an unknown address")
