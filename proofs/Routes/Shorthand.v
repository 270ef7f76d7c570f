(** Common forms of legs and promises, and how to pass them in a proof. *)
From Coq Require Import Lia.
From Rung.Algorithms Require Export Congruence.
From Rung.Routes Require Export Legs.

Definition straight (from to : label) (needs : list premise) (outputs : list label) (gives : list promise) : leg :=
  {| departure := from; arrival := to; premises := needs; changes := outputs; promises := gives; forks := [] |}.

Definition forking (from to : label) (f : fork) : leg :=
  {| departure := from; arrival := to; premises := []; changes := []; promises := []; forks := [f] |}.

Definition given (x : label) (z : Z) : premise := Between x z z.
Definition set_to (x : label) (z : Z) : promise := Within x z z.

(** [x] is the least residue of a formula. *)
Definition least (m : Z) (x : label) (givens : list label) (f : formula) : list promise :=
  [Congruent m givens [x] [f]; Within x 0 (m - 1)].

Lemma least_residue m r x : 0 <= r <= m - 1 -> congruent m r x -> r = x mod m.
Proof. intros Hrange Hsame. now rewrite <- (congruent_residues m r x), Z.mod_small by (assumption || lia). Qed.

(** Nothing but [xs] has changed. *)
Definition only (xs : list label) (v v' : valuation) : Prop := forall x, among xs x = false -> v' x = v x.

Lemma only_then xs ys v v1 v2 : only xs v v1 -> only ys v1 v2 -> forallb (among xs) ys = true -> only xs v v2.
Proof.
  intros Hfirst Hsecond Hsubset x Hx. rewrite Hsecond; [auto |]. apply not_true_is_false.
  intros (y & Hy & Hsame)%existsb_exists. destruct (same_label_spec x y) as [-> |]; [| easy].
  rewrite forallb_forall in Hsubset. now rewrite Hsubset in Hx.
Qed.

Lemma Forall2_cons_parts {A B} (R : A -> B -> Prop) a b xs ys :
  Forall2 R (a :: xs) (b :: ys) <-> R a b /\ Forall2 R xs ys.
Proof. split; [now inversion 1 | intros []; now constructor]. Qed.

(** Spells out a list of promises as a conjunction. *)
Ltac open_promises H :=
  unfold least in H; rewrite ?Forall_cons_iff, ?Is_holds in H;
  cbn [set_to promise_holds map evaluate nth term_value] in H; rewrite ?Forall2_cons_parts in H.

(** Passes a leg that has no fork. Its premises are the first goal. *)
Lemma leads_straight from to needs outputs gives rest v (Q : valuation -> Prop) : Forall (premise_holds v) needs ->
  (forall v', only outputs v v' -> Forall (promise_holds v v') gives -> leads rest v' Q) ->
  leads (straight from to needs outputs gives :: rest) v Q.
Proof.
  intros Hneeds Hrest. split; [now split; [| constructor] |].
  intros v' [Hsame Hgives _]. apply Hrest; [| exact Hgives].
  unfold changed in Hsame. cbn [straight changes forks flat_map] in Hsame. now rewrite app_nil_r in Hsame.
Qed.

Lemma given_holds v x z : v x = z -> premise_holds v (given x z).
Proof. intros <-. split; reflexivity. Qed.

(** Passes a leg that is one fork: some case must apply, and its promises are enough. *)
Lemma leads_forking from to f case rest v (Q : valuation -> Prop) : In case (cases f) -> applies v case ->
  (forall v', only (writes f) v v' -> Forall (promise_holds v v') (snd case) -> leads rest v' Q) ->
  leads (forking from to f :: rest) v Q.
Proof.
  intros Hin Happlies Hrest. split; [repeat constructor; apply Exists_exists; eauto |].
  intros v' [Hsame _ Hfork%Forall_inv]. apply Hrest; [| now apply Hfork].
  unfold changed in Hsame. cbn [forking changes forks flat_map] in Hsame. now rewrite app_nil_r in Hsame.
Qed.
