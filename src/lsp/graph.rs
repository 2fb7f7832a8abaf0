//! The `bnet/graph` request.

use serde_json::Value;
use tower_lsp_server::jsonrpc::{Error, Result};

use super::Server;

impl Server {
    pub(super) async fn graph(&self, _: Value) -> Result<Value> {
        Err(Error::method_not_found())
    }
}
