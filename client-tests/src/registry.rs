//! As much of an npm registry as installing needs, served on loopback.

use std::collections::HashMap;
use std::fs;
use std::path::PathBuf;
use std::process::Command;
use std::sync::Arc;
use std::thread;

use serde_json::{Value, json};
use tiny_http::{Response, Server};

/// A running server that offers some tarballs, and nothing else.
pub struct Registry(Arc<Server>);

impl Registry {
    pub fn start(tarballs: &[PathBuf]) -> Self {
        let registry = Self(Arc::new(Server::http("127.0.0.1:0").expect("a port on loopback")));
        let mut pages = HashMap::new();
        for tarball in tarballs {
            let mut tar = Command::new("tar");
            let manifest = tar.arg("-xzOf").arg(tarball).arg("package/package.json").output();
            let mut manifest: Value =
                serde_json::from_slice(&manifest.expect("tar runs").stdout).expect("a manifest");
            let [name, version] = ["name", "version"]
                .map(|key| manifest[key].as_str().expect("a name and a version").to_owned());
            let path = format!("/{name}/-/{name}-{version}.tgz");
            manifest["dist"] = json!({"tarball": format!("{}{path}", registry.url())});
            let listing = json!({
                "name": name, "dist-tags": {"latest": version}, "versions": {&version: manifest},
            });
            pages.insert(format!("/{name}"), listing.to_string().into_bytes());
            pages.insert(path, fs::read(tarball).expect("a tarball"));
        }
        let server = Arc::clone(&registry.0);
        thread::spawn(move || {
            for request in server.incoming_requests() {
                let response = match pages.get(request.url()) {
                    Some(page) => Response::from_data(page.clone()),
                    None => Response::from_data([]).with_status_code(404),
                };
                // npm hangs up on a download that it no longer needs.
                let _ = request.respond(response);
            }
        });
        registry
    }

    pub fn url(&self) -> String {
        format!("http://{}", self.0.server_addr())
    }
}

impl Drop for Registry {
    fn drop(&mut self) {
        self.0.unblock();
    }
}
