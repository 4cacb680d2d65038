from jupyter_client.manager import run_kernel


def test_a_caption_is_shown_once_if_the_front_end_sends_the_cells_metadata():
    with run_kernel() as client:

        def shown(code, metadata):
            content = {"code": code, "silent": False}
            client.shell_channel.send(
                client.session.msg("execute_request", content, metadata=metadata)
            )
            outputs, started = [], False
            while True:
                content = client.get_iopub_msg(timeout=120)["content"]
                started = started or content.get("code") == code
                if started and content.get("execution_state") == "idle":
                    return outputs
                outputs += [content["data"]["text/markdown"]] if "data" in content else []

        figure = {"mystnb": {"figure": {"caption": "Shells sold."}}}
        start = (
            "from twistlib.plots.captions import show_captions; show_captions(); show_captions()"
        )
        assert shown(start, {}) == []
        assert shown("pass", figure) == ["**Figure.** Shells sold."]
        assert shown("1 / 0", figure) == []
