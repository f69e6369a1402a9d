import socket

import psutil

from tests.explorer.app.harness import Tab
from tests.stress import server as stress


def test_it_listens_on_loopback_alone(server):
    listening = [c for c in server.process.net_connections() if c.status == psutil.CONN_LISTEN]
    assert [connection.laddr.ip for connection in listening] == ["127.0.0.1"]


def test_a_taken_port_is_named(command):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        status, _, errors = command("serve", "--port", taken.getsockname()[1])
    assert (status, "is taken" in errors) == (1, True)


def test_a_share_of_the_stress_run_and_closed_tabs_stop_their_work(context, server):
    tabs = stress.busy_tabs(context, server, 2, changes=6)
    stress.beside_a_long_job(*tabs)
    stress.close(tabs, server)  # waits until the server is idle
    assert len(Tab(context, server).maps()) == 4
    assert "Traceback" not in server.log
