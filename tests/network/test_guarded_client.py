"""Only loopback is ever resolved here: other addresses meet the rule as values, with no socket in reach."""

import gzip
import itertools
import threading
from contextlib import aclosing
from ipaddress import ip_address

import pytest

from duebook.network.guarded_client import AddressRefused, AnswerTooLarge, Unreachable, https_url, is_public
from tests.support import run_async
from tests.support.https import LOOPBACK, https_site, loopback_client


def hello(_):
    return 200, {"Set-Cookie": "seen=1"}, b"hello"


def fetch(*urls, client=None, method="GET", most_bytes=1000, seconds=30, **options):
    """The last answer."""

    async def each():
        async with aclosing(client or loopback_client()) as guarded:
            return [await guarded.request(method, u, most_bytes=most_bytes, seconds=seconds, **options) for u in urls]

    return run_async(each())[-1]


@pytest.mark.parametrize("address", ["93.184.215.14", "2606:2800:21f::1", "64:ff9b::5db8:d70e"])
def test_the_rule_admits_public_addresses(address):
    assert is_public(ip_address(address))


def test_the_rule_refuses_every_other_kind():
    kinds = """0.0.0.0 10.1.2.3 100.64.0.1 127.0.0.2 169.254.1.1 172.16.0.1 192.0.0.192 192.168.1.1 198.18.0.1 224.0.0.1
        240.0.0.1 255.255.255.255 :: ::1 ::10.1.2.3 ::ffff:10.1.2.3 64:ff9b::a01:203 64:ff9b:1::1 2001::1 2001:db8::1
        2002:a01:203::1 fc00::1 fe80::1 fec0::1 ff0e::1"""
    assert [each for each in kinds.split() if is_public(ip_address(each))] == []


@pytest.mark.parametrize(
    "url",
    ["http://a.test/", "file:///a", "https://", "a.test", "https://me:pw@a.test/", "https://a.test:99999", "\0", ""],
)
def test_only_plain_https_addresses_are_taken(url):
    with pytest.raises(AddressRefused, match="https://"):
        https_url(url)


def test_a_request_arrives_whole_and_its_answer_comes_back():
    with https_site(lambda received: (201, {"X-Echo": received.headers["X-Sent"]}, received.body)) as site:
        answer = fetch(f"{site.url}/a?b=c", method="POST", headers={"X-Sent": "1"}, content=b"\0\xff")
    assert (answer.status, answer.headers["x-echo"], answer.body) == (201, "1", b"\0\xff")
    assert [(each.method, each.path) for each in site.requests] == [("POST", "/a?b=c")]


def test_connections_are_reused_and_cookies_are_not():
    with https_site(hello) as site:
        fetch(site.url, site.url)
    assert site.connections == 1
    assert [each.headers["Cookie"] for each in site.requests] == [None, None]


def test_a_name_that_is_not_public_gets_no_connection():
    with https_site(hello) as site, pytest.raises(AddressRefused, match=r"site\.test is not a public address"):
        fetch(site.url, client=loopback_client(address_rule=is_public))
    assert site.connections == 0


def test_each_connection_is_checked_with_the_one_look_up_that_it_uses():
    asked, verdicts = [], iter([True, False])

    async def resolver(host):
        asked.append(host)
        return [LOOPBACK]

    client = loopback_client(resolver=resolver, address_rule=lambda _: next(verdicts))
    with https_site(lambda _: (200, {"Connection": "close"}, b"")) as site, pytest.raises(AddressRefused):
        fetch(site.url, site.url, client=client)
    assert (asked, site.connections) == (["site.test", "site.test"], 1)


def test_a_redirect_is_an_answer_and_is_not_followed():
    with https_site(hello) as other, https_site(lambda _: (302, {"Location": other.url}, b"")) as site:
        assert fetch(site.url).status == 302
    assert other.connections == 0


def test_a_proxy_in_the_environment_is_not_used(monkeypatch):
    with https_site(hello) as proxy, https_site(hello) as site:
        monkeypatch.setenv("HTTPS_PROXY", f"http://{LOOPBACK}:{proxy.server_port}")
        assert fetch(site.url).body == b"hello"
    assert proxy.connections == 0


@pytest.mark.parametrize("body", [b"x" * 1001, itertools.repeat(b"x" * 100)], ids=["declared", "endless"])
def test_a_long_answer_is_cut_off(body):
    with https_site(lambda _: (200, {}, body)) as site, pytest.raises(AnswerTooLarge, match="1,000 bytes"):
        fetch(site.url)


def test_nothing_is_inflated():
    packed = gzip.compress(b"x" * 100_000)
    with https_site(lambda _: (200, {"Content-Encoding": "gzip"}, packed)) as site:
        assert fetch(site.url, most_bytes=len(packed)).body == packed


def test_a_dripping_answer_runs_out_of_time():
    over = threading.Event()

    def drip():
        while not over.wait(0.02):
            yield b"x"

    with https_site(lambda _: (200, {}, drip())) as site, pytest.raises(Unreachable, match=r"within 0\.2 seconds"):
        fetch(site.url, seconds=0.2)
    over.set()


def test_an_unknown_name_or_a_wrong_certificate_is_unreachable():
    with https_site(hello) as site:
        for url, client in [
            ("https://nowhere.invalid/", None),
            (site.url.replace("site.test", "other.test"), None),
            (site.url, loopback_client(ca=None)),
        ]:
            with pytest.raises(Unreachable, match="could not be reached"):
                fetch(url, client=client)
    assert site.requests == []
