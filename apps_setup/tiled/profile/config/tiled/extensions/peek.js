// Copies unsaved documents for launcher.py. An extension has no timers or sockets, so it keeps a request
// open: the reply asks for copies, and the next request says that they are written.

const LAUNCHER = "http://127.0.0.1:47811/";
// The two are equally deep, so that a copy's relative paths hold in the document's place too.
const DESKTOP = "/home/user/Desktop/", DRAFTS = "/home/user/.drafts/";

function writeDrafts() {
    for (const asset of tiled.openAssets) {
        if (!asset.modified || !asset.fileName.startsWith(DESKTOP))
            continue;
        const draft = DRAFTS + asset.fileName.slice(DESKTOP.length);
        const format = asset.isTileMap ? tiled.mapFormatForFile(asset.fileName) : tiled.tilesetFormatForFile(asset.fileName);
        File.makePath(FileInfo.path(draft));
        if (format)
            format.write(asset, draft);
    }
}

function awaitPeek() {
    const request = new XMLHttpRequest();
    request.onreadystatechange = () => {
        if (request.readyState === XMLHttpRequest.DONE && request.status === 204) {
            try {
                writeDrafts();
            } finally {
                awaitPeek();
            }
        }
    };
    request.open("GET", LAUNCHER);
    request.send();
}

awaitPeek();
