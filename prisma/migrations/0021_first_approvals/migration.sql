-- AlterTable
ALTER TABLE "proposals" ADD COLUMN     "breakReason" TEXT,
ADD COLUMN     "broken" TEXT[] DEFAULT ARRAY[]::TEXT[];

-- CreateTable
CREATE TABLE "first_approvals" (
    "id" SERIAL NOT NULL,
    "proposalId" INTEGER NOT NULL,
    "approver" TEXT NOT NULL,
    "approverId" INTEGER NOT NULL,
    "at" TIMESTAMP(3),
    "comment" TEXT,
    "grantsEntry" BOOLEAN NOT NULL DEFAULT false,

    CONSTRAINT "first_approvals_pkey" PRIMARY KEY ("id")
);

-- CreateIndex
CREATE INDEX "first_approvals_proposalId_idx" ON "first_approvals"("proposalId");

-- AddForeignKey
ALTER TABLE "first_approvals" ADD CONSTRAINT "first_approvals_proposalId_fkey" FOREIGN KEY ("proposalId") REFERENCES "proposals"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- A first approval kept no time, and its comment only until the proposal was closed.
INSERT INTO "first_approvals" ("proposalId", "approver", "approverId", "comment")
SELECT "id", "author", "authorId", CASE WHEN "status" = 'open' THEN "comment" END
FROM "proposals" WHERE "author" IS NOT NULL AND "authorId" IS NOT NULL ORDER BY "id";
UPDATE "proposals" SET "comment" = NULL WHERE "status" = 'open';
ALTER TABLE "proposals" DROP COLUMN "author";

-- A proposal must not outlive the version of the draft that it was sent from.
UPDATE "proposals" SET "status" = 'withdrawn', "closedBy" = "proposer", "closedById" = "proposerId",
  "closedAt" = now() AT TIME ZONE 'UTC',
  "comment" = 'Withdrawn by an upgrade, because its draft had been edited, applied or discarded.'
WHERE "status" = 'open' AND "draftId" IS NOT NULL AND NOT EXISTS (
  SELECT FROM "drafts" WHERE "drafts"."id" = "draftId" AND "version" = "draftVersion" AND "drafts"."appliedAs" IS NULL);
