"""The process that `wgym start` leaves behind."""

import json
import sys
from collections.abc import Callable

from wgym_desktop.common.signals import on_stop
from wgym_desktop.common.streams import guard_streams
from wgym_desktop.model.errors import WgymError
from wgym_desktop.session.episode import Episode
from wgym_desktop.session.shell_server import prepare, tell_starter


def main() -> None:
    guard_streams()
    request = json.loads(sys.argv[1])
    try:
        if request["web_port"] is None:
            _play(*prepare(request))
            return
        from wgym_desktop.export.live_server import LiveServer

        with LiveServer(request["web_port"]) as server:
            episode, serve = prepare(request)
            server.show(episode)
            tell_starter({"invitation": server.invitation})
            _play(episode, serve)
    except WgymError as error:
        tell_starter({"failure": str(error), "status": error.exit_status})


def _play(episode: Episode, serve: Callable[[], None]) -> None:
    on_stop(lambda _: episode.stop())
    if episode.provider.kind == "host":
        from wgym_desktop.ui.host_session import supervise

        supervise(episode, serve)
    else:
        serve()


if __name__ == "__main__":
    main()
