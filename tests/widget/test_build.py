from tests.widget.hosts import install_packages, npm


def test_the_committed_build_is_current_and_within_its_size(node):
    install_packages(node)
    sizes = dict(line.split(": ") for line in npm(node, "run", "--silent", "check-build").splitlines())
    assert int(sizes["widget.html"].removesuffix(" bytes")) <= 500_000
