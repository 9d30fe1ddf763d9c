//! Calling one tool of a Model Context Protocol server, over Streamable HTTP.

use base64::{Engine, prelude::BASE64_STANDARD};
use govexe_core::text::printable;
use rmcp::{
    model::{
        CallToolRequestParams, CallToolResult, ContentBlock, JsonObject, ProtocolVersion,
        ResourceContents,
    },
    service::{ClientLifecycleMode, ClientServiceExt},
    transport::{
        StreamableHttpClientTransport, streamable_http_client::StreamableHttpClientTransportConfig,
    },
};
use url::Url;

use super::{
    Http,
    http::{down, failure},
    shown,
};
use crate::SourceError;

/// How much of a server's complaint is passed on.
const MAX_COMPLAINT_LETTERS: usize = 500;

impl Http {
    /// What a tool gives: the file that it embeds, or else its structured content, or else its text.
    pub async fn call_tool(
        &self,
        url: &Url,
        tool: &str,
        arguments: JsonObject,
    ) -> Result<Vec<u8>, SourceError> {
        let (token, most) = (self.token(url)?, (self.max_megabytes as usize) << 20);
        let headers = token.iter().map(|it| (it.header.clone(), it.value.clone()));
        let config = StreamableHttpClientTransportConfig::with_uri(url.as_str())
            .custom_headers(headers.collect())
            .max_json_response_size(most)
            .max_sse_event_size(most);
        let client = self.client().await.map_err(|error| failure(url, error))?.clone();
        let call = async {
            let lifecycle = ClientLifecycleMode::Auto {
                preferred_versions: vec![ProtocolVersion::LATEST],
                legacy_version: None,
            };
            let transport = StreamableHttpClientTransport::with_client(client, config);
            let server = ().serve_with_lifecycle(transport, lifecycle).await;
            let server = server.map_err(|error| error.to_string())?;
            let request = CallToolRequestParams::new(tool.to_owned()).with_arguments(arguments);
            let result = server.call_tool(request).await.map_err(|error| error.to_string())?;
            if result.is_error == Some(true) { Err(text(&result)) } else { Ok(result) }
        };
        let late = "it took too long. Try again later, or raise http.timeout_seconds.";
        match tokio::time::timeout(self.timeout, call).await.map_err(|_| down(url, late))? {
            Ok(result) => content(result).ok_or_else(|| {
                SourceError::changed(shown(url), format!("the file that {tool} gave is damaged."))
            }),
            // The complaint reaches chat, and a server may quote the request in it.
            Err(said) if token.is_some_and(|token| token.is_in(&said)) => {
                Err(down(url, &format!("{tool} failed. Check http.token_file.")))
            }
            Err(said) => {
                let said = printable(&said.replace(url.as_str(), shown(url)));
                let said = String::from_iter(said.chars().take(MAX_COMPLAINT_LETTERS));
                Err(down(url, &format!("{tool} failed: {said}")))
            }
        }
    }
}

fn content(result: CallToolResult) -> Option<Vec<u8>> {
    let file = result.content.iter().find_map(|it| match it {
        ContentBlock::Resource(it) => Some(&it.resource),
        _ => None,
    });
    match (file, &result.structured_content) {
        (Some(ResourceContents::BlobResourceContents { blob, .. }), _) => {
            BASE64_STANDARD.decode(blob).ok()
        }
        (Some(ResourceContents::TextResourceContents { text, .. }), _) => Some(text.clone().into()),
        (_, Some(value)) => Some(value.to_string().into()),
        _ => Some(text(&result).into()),
    }
}

fn text(result: &CallToolResult) -> String {
    let texts = result.content.iter().filter_map(|it| Some(it.as_text()?.text.as_str()));
    Vec::from_iter(texts).join("\n")
}
