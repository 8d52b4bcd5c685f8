"""An editor, as the tests drive one: pytest-lsp's client on a real `refute server`."""

import asyncio
import re
import sys
import time
from collections import defaultdict

import psutil
import pytest_lsp
from lsprotocol import types

from processes_support import PATIENCE, descendants


async def until(condition):
    """Waits for a true value and returns it."""
    deadline = time.monotonic() + PATIENCE
    while not (value := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        await asyncio.sleep(0.01)
    return value


class Editor:
    """Files are named relative to `root`; a name with a colon is an address."""

    def __init__(self, client):
        self.client = client
        self.root = None
        self.texts, self.versions = {}, defaultdict(int)
        self.published, self.statuses = defaultdict(list), {}
        self.copied, self.lens_refreshes = [], 0
        self.results, self.questions, self.diagnostic_refreshes = [], [], 0
        self._folders = []

    @classmethod
    async def start(cls, root=None, like="visual-studio-code", env=None, **options):
        command = [sys.executable, "-P", "-m", "refute", "server", "--stdio"]
        client = await pytest_lsp.ClientServerConfig(command, server_env=env).start()
        editor = cls(client)
        editor._listen()
        editor.root, editor._folders = root, [root] * bool(root)
        capabilities = pytest_lsp.client_capabilities(like) if isinstance(like, str) else like
        result = await client.initialize_session(
            types.InitializeParams(
                capabilities=capabilities or types.ClientCapabilities(),
                workspace_folders=[_folder(root)] if root else None,
                initialization_options={"statusNotifications": True, **options},
            )
        )
        editor.capabilities = result.capabilities
        return editor

    def _listen(self):
        client = self.client
        # lsprotocol takes any action that has a command for a bare command.
        converter = client.protocol._converter
        converter.register_structure_hook(
            types.Command | types.CodeAction,
            lambda action, _: converter.structure(action, types.CodeAction),
        )
        del client.protocol.fm.features[types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS]
        del client.protocol.fm.features[types.WORKSPACE_DIAGNOSTIC_REFRESH]

        @client.feature(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)
        def publish(params):
            self.published[params.uri].append(params)

        @client.feature("refute/status")
        def status(params):
            self.statuses[params.uri] = params

        @client.feature("refute/copy")
        def copy(params):
            self.copied.append(params.text)

        @client.feature("refute/results")
        def results(params):
            self.results.append(params)

        @client.feature(types.WINDOW_SHOW_MESSAGE_REQUEST)
        def choose_the_first(params):
            self.questions.append([action.title for action in params.actions])
            return params.actions[0]

        @client.feature(types.WORKSPACE_DIAGNOSTIC_REFRESH)
        def pull_again(_):
            self.diagnostic_refreshes += 1

        @client.feature(types.WORKSPACE_CODE_LENS_REFRESH)
        def refresh(_):
            self.lens_refreshes += 1

    async def stop(self):
        server = self.client._server
        try:
            if server.returncode is None:
                await asyncio.wait_for(self.client.shutdown_session(), PATIENCE)
        finally:
            if server.returncode is None:
                server.kill()
            await self.client.stop()

    async def request(self, method, params):
        asking = self.client.protocol.send_request_async(method, params)
        return await asyncio.wait_for(asking, PATIENCE)

    @property
    def process(self):
        return psutil.Process(self.client._server.pid)

    def guests(self, root, kind):
        """The running `oracle` or `examples` processes that use the environment in `root`."""
        return [
            process
            for process, words in descendants(self.process).items()
            if words[0].startswith(str(root)) and words[-1] == kind
        ]

    async def cancel_progress(self):
        def cancellable():
            return [
                token
                for token, bar in self.client.progress_reports.items()
                if bar and getattr(bar[0], "cancellable", False) and bar[-1].kind != "end"
            ]

        for token in await until(cancellable):
            self.client.window_work_done_progress_cancel(types.WorkDoneProgressCancelParams(token))

    # Folders and settings

    def use_folders(self, *folders, **settings):
        """Makes these the workspace; `settings` apply to the first."""
        if folders:
            self.root = folders[0]
            self.client.set_configuration({"refute": settings}, scope_uri=self.root.as_uri())
        removed, self._folders = self._folders, list(folders)
        event = types.WorkspaceFoldersChangeEvent(
            added=list(map(_folder, folders)), removed=list(map(_folder, removed))
        )
        self.client.workspace_did_change_workspace_folders(
            types.DidChangeWorkspaceFoldersParams(event)
        )

    def configure(self, folder=None, **settings):
        self.client.set_configuration(
            {"refute": settings}, scope_uri=(folder or self.root).as_uri()
        )
        self.client.workspace_did_change_configuration(types.DidChangeConfigurationParams(None))

    def reset(self):
        for uri in list(self.texts):
            self.close(uri)
        self.use_folders()
        self.client.messages.clear()
        for bar in self.client.progress_reports.values():
            bar.clear()

    # Documents

    def uri(self, name):
        return name if ":" in str(name) else (self.root / name).as_uri()

    def _named(self, name):
        return types.TextDocumentIdentifier(self.uri(name))

    def _next_version(self, uri, text):
        self.texts[uri] = text
        self.versions[uri] += 1
        self.statuses.pop(uri, None)
        return self.versions[uri]

    def open(self, name, text=None, language="python"):
        uri = self.uri(name)
        text = (self.root / name).read_bytes().decode() if text is None else text
        item = types.TextDocumentItem(uri, language, self._next_version(uri, text), text)
        self.client.text_document_did_open(types.DidOpenTextDocumentParams(item))

    def type(self, name, text):
        uri = self.uri(name)
        document = types.VersionedTextDocumentIdentifier(self._next_version(uri, text), uri)
        change = types.TextDocumentContentChangeWholeDocument(text)
        self.client.text_document_did_change(types.DidChangeTextDocumentParams(document, [change]))

    def save(self, name):
        (self.root / name).write_bytes(self.texts[self.uri(name)].encode())
        self.client.text_document_did_save(types.DidSaveTextDocumentParams(self._named(name)))

    def close(self, name):
        del self.texts[self.uri(name)]
        self.client.text_document_did_close(types.DidCloseTextDocumentParams(self._named(name)))

    def _lines(self, name):
        text = self.texts.get(self.uri(name))
        if text is None:
            text = (self.root / name).read_bytes().decode("utf-8-sig")
        return re.split(r"(?<=\n)|(?<=\r)(?!\n)", text)

    @property
    def _units(self):
        return ("utf-8", 1) if self.capabilities.position_encoding == "utf-8" else ("utf-16-le", 2)

    def _offset(self, name, position):
        (encoding, width), lines = self._units, self._lines(name)
        line = "".join(lines[position.line : position.line + 1]).rstrip("\r\n")
        before = line.encode(encoding)[: position.character * width].decode(encoding)
        return sum(map(len, lines[: position.line])) + len(before)

    def position(self, name, word):
        encoding, width = self._units
        number, line = next((n, line) for n, line in enumerate(self._lines(name)) if word in line)
        return types.Position(number, len(line[: line.index(word)].encode(encoding)) // width)

    def covered(self, name, range):
        text = "".join(self._lines(name))
        return text[self._offset(name, range.start) : self._offset(name, range.end)]

    # What the server shows

    def diagnostics(self, name):
        pushes = self.published[self.uri(name)]
        return list(pushes[-1].diagnostics) if pushes else []

    def squiggles(self, name):
        return [(d.code, self.covered(name, d.range)) for d in self.diagnostics(name)]

    async def shows(self, name, *expected):
        """Waits until a file's squiggles are these, each as its code and the text under it."""
        try:
            await until(lambda: self.squiggles(name) == list(expected))
        except AssertionError:
            raise AssertionError(f"{name}: {self.diagnostics(name)} is not {expected}") from None
        return self.diagnostics(name)

    async def checked(self, name):
        """The status of a document's latest text, once its diagnostics have come too."""
        uri = self.uri(name)

        def is_checked():
            status = self.statuses.get(uri)
            return status and status.state != "checking" and status.version == self.versions[uri]

        await until(is_checked)
        await self.request(
            types.TEXT_DOCUMENT_HOVER, types.HoverParams(self._named(name), types.Position(0, 0))
        )
        return self.statuses[uri]

    async def told(self, words):
        said = await until(lambda: [m for m in self.client.messages if words in m.message])
        return said[-1].message

    async def hover(self, name, word):
        params = types.HoverParams(self._named(name), self.position(name, word))
        hover = await self.request(types.TEXT_DOCUMENT_HOVER, params)
        return hover and hover.contents.value

    async def lenses(self, name):
        params = types.CodeLensParams(self._named(name))
        return [lens.command for lens in await self.request(types.TEXT_DOCUMENT_CODE_LENS, params)]

    async def actions(self, name, word, only=None):
        """By title."""
        at = self.position(name, word)
        context = types.CodeActionContext([], only=only)
        params = types.CodeActionParams(self._named(name), types.Range(at, at), context)
        return {a.title: a for a in await self.request(types.TEXT_DOCUMENT_CODE_ACTION, params)}

    def result_of(self, name, action):
        """The text that an action's edit gives."""
        uri, text = self.uri(name), self.texts[self.uri(name)]
        changes = {c.text_document.uri: c.edits for c in action.edit.document_changes or ()}
        for edit in reversed((changes or action.edit.changes)[uri]):
            start, end = (self._offset(name, at) for at in (edit.range.start, edit.range.end))
            text = text[:start] + edit.new_text + text[end:]
        return text

    async def run(self, command, name=None, **argument):
        argument |= {"uri": self.uri(name)} if name else {}
        params = types.ExecuteCommandParams(f"refute.{command}", [argument] if argument else None)
        return await self._execute(params)

    async def click(self, command):
        return await self._execute(types.ExecuteCommandParams(command.command, command.arguments))

    async def _execute(self, params):
        return await self.request(types.WORKSPACE_EXECUTE_COMMAND, params)


def _folder(path):
    return types.WorkspaceFolder(path.as_uri(), path.name)
