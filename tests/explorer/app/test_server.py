import socket

import psutil

from tests.explorer.app.harness import Server


def test_it_listens_on_loopback_alone(server):
    listening = [c for c in server.process.net_connections() if c.status == psutil.CONN_LISTEN]
    assert [connection.laddr.ip for connection in listening] == ["127.0.0.1"]


def test_a_taken_port_is_named(command):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        status, _, errors = command("serve", "--port", taken.getsockname()[1])
    assert (status, "is taken" in errors) == (1, True)


def test_ctrl_c_ends_it_quietly():
    with Server() as server:
        pass
    assert server.process.returncode == 0
