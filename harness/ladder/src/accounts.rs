//! Who may sign in, each by a token of their own. The files of links are written from this.

use std::collections::HashMap;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use umatobi_classroom::enrolment::Team;
use umatobi_classroom::{Class, LINKS};
use umatobi_results::report::{BYTE_ORDER_MARK, Csv};
use umatobi_system::text::{folded, inert, printable};
use umatobi_system::{Context, Error, Result, files};
use umatobi_web::http::{fingerprint, new_token};

use crate::site::Site;

#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Role {
    Student,
    Assistant,
    Teacher,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Account {
    pub role: Role,
    pub id: String,
    pub name: String,
    /// There is none while the link is revoked.
    pub token: Option<String>,
    /// Its place among the accounts, and that of a student's team among the teams.
    #[serde(skip)]
    pub index: usize,
    #[serde(skip)]
    pub team: Option<usize>,
}

pub struct Accounts {
    pub all: Vec<Account>,
    by_fingerprint: HashMap<[u8; 32], usize>,
    file: PathBuf,
    links: [PathBuf; 2],
}

impl Accounts {
    /// Whoever is new gets a token, and whoever has left loses theirs.
    pub fn open(class: &Class, teams: &[Team], assistants: &[String], site: &Site) -> Result<Accounts> {
        let file = class.private("accounts.json");
        let damaged = |_| {
            Error::input(format!(
                "{} is damaged; restore it, or delete it to issue new links",
                file.display()
            ))
        };
        let stored = file.exists().then(|| std::fs::read(&file).or_cannot_read(&file)).transpose()?;
        let stored: Vec<Account> =
            stored.map_or(Ok(Vec::new()), |json| serde_json::from_slice(&json)).map_err(damaged)?;
        let mut tokens: HashMap<_, _> =
            stored.into_iter().map(|old| ((old.role, folded(&old.id)), old.token)).collect();

        let mut people = vec![(Role::Teacher, "teacher", "Teacher", None)];
        people.extend(assistants.iter().map(|name| (Role::Assistant, &**name, &**name, None)));
        for (index, team) in teams.iter().enumerate() {
            people.extend(
                team.members.iter().map(|member| (Role::Student, &*member.id, &*member.name, Some(index))),
            );
        }
        let mut all = Vec::new();
        for (index, (role, id, name, team)) in people.into_iter().enumerate() {
            let token = match tokens.remove(&(role, folded(id))) {
                Some(token) => token,
                None => Some(new_token()?),
            };
            all.push(Account { role, id: id.to_owned(), name: name.to_owned(), token, index, team });
        }
        let mut accounts = Accounts {
            all: Vec::new(),
            by_fingerprint: HashMap::new(),
            file,
            links: LINKS.map(|name| class.file(name)),
        };
        accounts.replace(all, site).map(|()| accounts)
    }

    pub fn find(&self, token: &str) -> Option<&Account> {
        self.by_fingerprint.get(&fingerprint(token)).map(|&index| &self.all[index])
    }

    pub fn teachers_token(&self) -> Option<&str> {
        self.all[0].token.as_deref()
    }

    pub fn set_token(&mut self, index: usize, token: Option<String>, site: &Site) -> Result<()> {
        let mut all = self.all.clone();
        all[index].token = token;
        self.replace(all, site)
    }

    fn replace(&mut self, all: Vec<Account>, site: &Site) -> Result<()> {
        files::replace_durably(&self.file, &serde_json::to_vec_pretty(&all).or_cannot_write(&self.file)?)?;
        self.by_fingerprint = all
            .iter()
            .filter_map(|account| Some((fingerprint(account.token.as_ref()?), account.index)))
            .collect();
        self.all = all;
        for (path, is_for_students) in self.links.iter().zip([true, false]) {
            let mut csv = Csv::new(["id", "name", "link", "token"]);
            for account in
                self.all.iter().filter(|account| (account.role == Role::Student) == is_for_students)
            {
                let [id, name] =
                    [&account.id, &account.name].map(|text| inert(&printable(text)).into_owned());
                let link = account.token.as_ref().map(|token| site.link(token));
                csv.row([id, name, link.unwrap_or_default(), account.token.clone().unwrap_or_default()]);
            }
            files::replace_durably(path, (BYTE_ORDER_MARK.to_owned() + &csv.into_text()).as_bytes())?;
        }
        Ok(())
    }
}
