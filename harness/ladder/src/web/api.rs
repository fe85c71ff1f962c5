//! Uploads from a script, in JSON.

use axum::Json;
use axum::extract::{Path, Request};
use axum::http::StatusCode;
use axum::response::IntoResponse;
use serde::Serialize;

use super::blocking;
use super::intake::{self, Version};
use super::page::Answer;
use super::visitor::Member;
use crate::ladder::{CHECK, Ladder};

#[derive(Serialize)]
struct Detail {
    #[serde(flatten)]
    version: Version,
    check: Option<String>,
    grade: Option<String>,
}

fn detail(ladder: &Ladder, team: usize, number: u32) -> Answer {
    let version = Version::of(ladder, team, intake::find(ladder, team, number)?);
    let [check, grade] = [CHECK, &ladder.grade_file()].map(|name| version.text(ladder, team, name));
    Ok(Json(Detail { version, check, grade }).into_response())
}

pub async fn send(member: Member, request: Request) -> Answer {
    let team = member.1;
    let (visitor, upload) = intake::receive(member, request).await?;
    blocking(move || Ok((StatusCode::CREATED, Json(Version::of(&visitor, team, upload))).into_response()))
        .await
}

pub async fn list(Member(visitor, team): Member) -> Answer {
    blocking(move || Ok(Json(Version::all(&visitor, team, &visitor.uploads(team).list()?)).into_response()))
        .await
}

pub async fn upload(Member(visitor, team): Member, Path(number): Path<u32>) -> Answer {
    blocking(move || detail(&visitor, team, number)).await
}

pub async fn confirm(Member(visitor, team): Member, Path(number): Path<u32>) -> Answer {
    blocking(move || intake::confirm(&visitor, team, number).and_then(|()| detail(&visitor, team, number)))
        .await
}
