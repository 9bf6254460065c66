//! Spares a round the work that the one before it did.

use std::any::Any;
use std::borrow::Borrow;
use std::cell::RefCell;

use crate::Result;

thread_local!(static LATEST: RefCell<Vec<Box<dyn Any>>> = const { RefCell::new(Vec::new()) });

/// What `make` gives, which must depend only on the key. Each thread remembers the latest of each type.
///
/// Agents in training start thousands of rounds a second on one arena, which is then read only once.
pub fn remembered<K, V>(key: &K, make: impl FnOnce() -> Result<V>) -> Result<V>
where
    K: PartialEq + ToOwned<Owned: 'static> + ?Sized,
    V: Clone + 'static,
{
    let known = LATEST.with_borrow(|all| {
        let (known, value) = all.iter().find_map(|it| it.downcast_ref::<(K::Owned, V)>())?;
        (known.borrow() == key).then(|| value.clone())
    });
    known.map_or_else(
        || {
            let value = make()?;
            LATEST.with_borrow_mut(|all| {
                all.retain(|it| !it.is::<(K::Owned, V)>());
                all.push(Box::new((key.to_owned(), value.clone())));
            });
            Ok(value)
        },
        Ok,
    )
}
