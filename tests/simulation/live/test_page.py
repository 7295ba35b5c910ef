"""The page, in real browsers. Looking for an element waits until it is there."""

import threading

from firstwords.simulation.live.playback import Playback
from firstwords.simulation.live.server import Server


def press(browser, name):
    browser.find_element("id", name).click()


def choose(browser, level):
    browser.find_element("xpath", f"//option[.='{level}']").click()


def see(browser, text, within="main"):
    browser.find_element("xpath", f"//{within}[contains(., '{text}')]")


def see_status(browser, text):
    see(browser, text, "*[@id='status']")


def open_page(browser, server, speed=5):
    browser.get(server.address)
    browser.execute_script(f"document.getElementById('speed').value = {speed}")
    see_status(browser, "Paused")


def test_one_can_step_play_and_choose(browser, serving, trials, markup):
    server = serving(trials)
    open_page(browser, server)
    press(browser, "step")
    see(browser, "1 of 6 utterances")
    assert browser.find_element("id", "utterance").text == "ball"
    press(browser, "play")
    see_status(browser, "The run has ended.")
    see(browser, "Final accuracy")
    browser.find_element("css selector", "figure[data-name='accuracy-curves'] img")
    assert browser.find_element("id", "scene").text == markup
    assert not browser.find_element("id", "step").is_enabled()

    choose(browser, "runs out")
    see(browser, "schedule runs out")
    see(browser, "0 of 6 utterances")
    press(browser, "play")
    see_status(browser, "The run has failed.")
    see(browser, "no utterance left")

    loaded = browser.execute_script("return performance.getEntriesByType('resource')")
    assert {resource["name"] for resource in loaded} == {server.address}


def test_a_double_click_does_no_harm(browser, serving, trials):
    def double_click(name):
        browser.execute_script(f"for (const _ of 'ab') document.getElementById('{name}').click()")

    open_page(browser, serving(trials))
    double_click("step")
    see(browser, "2 of 6 utterances")
    double_click("reset")
    double_click("play")
    see(browser, "0 of 6 utterances")
    see_status(browser, "Paused")


def test_a_menu_that_does_not_apply_is_off_and_keeps_its_choice(browser, serving, trials):
    open_page(browser, serving(trials | {"sweep": {"learners.delta.forgetting": [0, 0.1]}}))
    choose(browser, "0.1")
    see(browser, "forgetting 0.1")
    choose(browser, "kalman")
    menu = browser.find_element("css selector", "select[name$='forgetting']:disabled")
    assert menu.find_element("css selector", ":checked").get_property("text") == "does not apply"
    choose(browser, "delta")
    see(browser, "forgetting 0.1")
    assert menu.is_enabled()


def test_a_slow_step_shows_and_cannot_outlive_a_reset(browser, serving, trials, monkeypatch):
    may_go_on = threading.Event()
    step = Playback.step

    def slow_step(playback):
        may_go_on.wait(120)
        step(playback)

    monkeypatch.setattr(Playback, "step", slow_step)
    open_page(browser, serving(trials))
    press(browser, "step")
    see_status(browser, "Working…")
    press(browser, "reset")
    may_go_on.set()
    see_status(browser, "Paused")
    assert browser.find_element("id", "heard").text == "0 of 6 utterances heard"


def test_a_tab_outlives_a_dropped_connection(browser, serving, trials, monkeypatch):
    open_page(browser, serving(trials))
    with monkeypatch.context() as dropping:
        dropping.setattr(Server, "verify_request", lambda *_: False)
        press(browser, "step")
        see_status(browser, "Disconnected")
    see(browser, "1 of 6 utterances")
    see_status(browser, "Paused")
    assert not browser.find_element("id", "trouble").text


def test_a_tab_stops_once_another_command_has_its_port(browser, serving, trials):
    server = serving(trials)
    open_page(browser, server)
    server.token = "that of another start"
    press(browser, "step")
    see(browser, "another has its port", "*[@id='trouble']")
    assert browser.title == "firstwords: disconnected"
    assert browser.find_element("id", "heard").text == "0 of 6 utterances heard"
    assert not browser.find_element("id", "reset").is_enabled()
